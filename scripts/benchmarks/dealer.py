"""The Annual Computer Poker Competition's dealer, as the speed to beat. It must have been built already."""

import re
import subprocess
import time
from ipaddress import ip_address
from pathlib import Path

import psutil

HANDS = 10_000
GAME = "holdem.limit.3p.game"
DEALERS = 2


def dealer_rate(built: Path, scratch: Path) -> float:
    """Decisions a second of two dealers at once, with their example players and their logs."""
    for name in ("dealer", "example_player", GAME):
        if not (built / name).is_file():
            raise SystemExit(f"{built} has no {name}. --dealer takes the folder of a dealer that is built.")
    scratch.mkdir()
    processes: list[subprocess.Popen[str]] = []
    began = time.perf_counter()
    try:
        for number in range(DEALERS):
            _start_match(built, scratch / str(number), number, processes)
        if any(process.wait() for process in processes):
            raise SystemExit("the dealer, or one of its players, failed")
    finally:
        for process in processes:
            with process:
                process.kill()
    seconds = time.perf_counter() - began
    betting = [line.split(":")[2] for log in scratch.glob("*.log") for line in _hands(log)]
    return sum(len(re.findall("[crf]", actions)) for actions in betting) / seconds


def _hands(log: Path) -> list[str]:
    return [line for line in log.read_text().splitlines() if line.startswith("STATE:")]


def _start_match(built: Path, log: Path, seed: int, processes: list[subprocess.Popen[str]]) -> None:
    command = [str(word) for word in (built / "dealer", log, built / GAME, HANDS, seed, "a", "b", "c", "-q")]
    dealer = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    processes.append(dealer)
    assert dealer.stdout is not None
    ports = dealer.stdout.readline().split()
    if not all(
        ip_address(port.laddr[0]).is_loopback
        for port in psutil.Process(dealer.pid).net_connections()
        if port.laddr
    ):
        raise SystemExit("this dealer listens on every address. Build one that listens on loopback.")
    for port in ports:
        processes.append(
            subprocess.Popen([built / "example_player", built / GAME, "127.0.0.1", port], text=True)
        )
