"""What a process prints, kept within a bound."""

CAP = 64 * 1024


class CappedLog:
    """A log that keeps only its start, where set-up fails, and its end, where everything else does."""

    def __init__(self, cap: int = CAP) -> None:
        self._half = cap // 2
        self._start = b""
        self._end = b""
        self.size = 0

    def write(self, data: bytes) -> None:
        self.size += len(data)
        room = self._half - len(self._start)
        self._start += data[:room]
        self._end = (self._end + data[room:])[-self._half :]

    def text(self) -> str:
        dropped = self.size - len(self._start) - len(self._end)
        gap = f"\n[... {dropped:,} bytes left out ...]\n".encode() if dropped else b""
        return (self._start + gap + self._end).decode(errors="replace")

    def text_after(self, size: int) -> str:
        """What has come since the log had this size, or as much of its end as is kept."""
        is_whole = self.size == len(self._start) + len(self._end)
        kept = self._start + self._end if is_whole else self._end
        return kept[max(0, len(kept) - (self.size - size)) :].decode(errors="replace")

    def excerpt(self, first: int = 0, last: int = 25) -> str:
        """So many lines from each end of the log, indented for quoting in a message."""
        lines = self.text().rstrip().splitlines()
        if len(lines) > first + last:
            lines[first:-last] = ["..."]
        return "\n".join(f"  | {line[:500]}" for line in lines)
