"""A real gRPC server that plays the referee's part as a test tells it to."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc

from arena.protocol import METHOD, SERVICE


@contextmanager
def referee(serve):
    handler = grpc.method_handlers_generic_handler(
        SERVICE, {METHOD: grpc.stream_stream_rpc_method_handler(serve)}
    )
    with ThreadPoolExecutor(1) as threads:
        server = grpc.server(threads, [handler], options=[("grpc.max_receive_message_length", -1)])
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"127.0.0.1:{port}", server
        finally:
            server.stop(None).wait()
