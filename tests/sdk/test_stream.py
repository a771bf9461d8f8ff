"""The SDK's own HTTP/2, against the gRPC library's server."""

import sys
from contextlib import closing, contextmanager
from random import Random

import grpc
import pytest

from arena.sdk import stream as stream_module
from arena.sdk.stream import Stream
from tests.sdk.referees import referee


@contextmanager
def dialled(serve):
    with referee(serve) as (address, server), closing(Stream(address)) as stream:
        yield stream, server


def echo(requests, context):
    for message in requests:
        if message == b"enough":
            return
        yield message


@pytest.mark.parametrize("window", [1 << 30, 1 << 17])
def test_messages_of_any_size_go_both_ways(monkeypatch, window):
    monkeypatch.setattr(stream_module, "_OUR_WINDOW", window)
    with dialled(echo) as (stream, _):
        replies = iter(stream)
        for size in [9_000_000, 0, 1, 16_379, 16_380, 65_530, 65_531, *[300_000] * 40]:
            stream.send(message := Random(size).randbytes(size))
            assert next(replies) == message
        stream.send(b"enough")
        assert list(replies) == []


@pytest.mark.parametrize("after", [0, 1])
def test_a_refusal_gives_the_referees_words(after):
    def refuse(requests, context):
        yield from [b"welcome"] * after
        context.abort(grpc.StatusCode.FAILED_PRECONDITION, "100% refusé")

    with dialled(refuse) as (stream, _), pytest.raises(ConnectionError, match=r"^100% refusé$"):
        list(stream)


@pytest.mark.parametrize("after", [0, 1])
def test_an_abort_with_no_words_is_an_error(after):
    def refuse(requests, context):
        yield from [b"welcome"] * after
        context.abort(grpc.StatusCode.INTERNAL, "")

    with dialled(refuse) as (stream, _), pytest.raises(ConnectionError, match="gRPC status 13"):
        list(stream)


def test_the_status_decides_and_not_the_words():
    def end_well(requests, context):
        yield b"welcome"
        context.set_details("all is well")

    with dialled(end_well) as (stream, _):
        assert list(stream) == [b"welcome"]


def test_a_clean_end_does_not_load_the_decoder(monkeypatch):
    monkeypatch.setitem(sys.modules, "hpack", None)
    with dialled(echo) as (stream, _):
        stream.send(b"enough")
        assert list(stream) == []


def test_a_referee_that_goes_away_is_an_error():
    with dialled(echo) as (stream, server):
        stream.send(b"hello")
        replies = iter(stream)
        assert next(replies) == b"hello"
        server.stop(None)
        with pytest.raises(ConnectionError):
            next(replies)
