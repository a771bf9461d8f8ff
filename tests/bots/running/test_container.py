"""A container's limits, read from files that are laid out as Linux has them."""

import os

import pytest

from arena.bots.limits import MIB, Limits
from arena.bots.running import threads
from arena.bots.running.container import ContainerLimits, container_limits
from arena.records.store import Store
from arena.tournament.sizing import Sizing
from arena.workers import local_pool
from arena.workers.pools import Machines, open_pool

GIB = 1024 * MIB
UNLIMITED = "9223372036854771712"
MACHINES = {
    "no cgroups": (None, {}, (None, None)),
    "version 2, with no limits": ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, (None, None)),
    "version 2, in a container": ("0::/", {"cpu.max": "150000 100000", "memory.max": GIB}, (1.5, GIB)),
    "version 2, with a tighter limit above": (
        "0::/system.slice/arena.service",
        {
            "system.slice/arena.service/cpu.max": "400000 100000",
            "system.slice/arena.service/memory.max": GIB,
            "system.slice/cpu.max": "200000 100000",
            "system.slice/memory.max": "max",
        },
        (2, GIB),
    ),
    "version 1, with no limits": (
        "4:memory:/\n2:cpu,cpuacct:/",
        {
            "cpu,cpuacct/cpu.cfs_quota_us": -1,
            "cpu,cpuacct/cpu.cfs_period_us": 100000,
            "memory/memory.limit_in_bytes": UNLIMITED,
        },
        (None, None),
    ),
    "version 1, in a container that sees its group at the top": (
        "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc",
        {
            "cpu,cpuacct/cpu.cfs_quota_us": 50000,
            "cpu,cpuacct/cpu.cfs_period_us": 100000,
            "memory/memory.limit_in_bytes": GIB,
        },
        (0.5, GIB),
    ),
}


@pytest.mark.parametrize("machine", MACHINES)
def test_the_tightest_limits_are_found(tmp_path, machine):
    groups, files, limits = MACHINES[machine]
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert container_limits(tmp_path) == limits


@pytest.mark.parametrize(
    ("cores", "memory", "workers", "budget_mib"),
    [
        (None, None, 64, 64 * 1700),
        (0.5, None, 1, 2 * 1700),
        (2.5, 64 * GIB, 3, 3 * 1700),
        (8, 2 * GIB, 4, 1024),
        (None, 300 * MIB, 1, 150),
    ],
)
def test_the_workers_and_their_budget_follow_them(finished, monkeypatch, cores, memory, workers, budget_mib):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    for module in (threads, local_pool):
        monkeypatch.setattr(module, "container_limits", lambda: ContainerLimits(cores, memory))
    with Store.open(finished) as store, open_pool(Machines(), print) as pool:
        sizing = Sizing(store, [1, 2, 3, 4], Limits(), pool)
        assert (pool.size, sizing.budget // MIB) == (workers, budget_mib)
        assert sizing.allowance(needed=MIB, at_once=1) <= sizing.budget
