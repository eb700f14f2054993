"""Runs the `sh` blocks of docs/tutorial.md, and looks for its `text` blocks in what they print."""

import os
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def blocks(language: str) -> str:
    page = (ROOT / "docs/tutorial.md").read_text()
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL))


def shape(text: str) -> str:
    """Addresses, line numbers and cycle counts move whenever the driver changes."""
    return re.sub(r" +", " ", re.sub(r"\b(0x[0-9a-f]+|[0-9]+)\b", "N", text))


def free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        result = subprocess.run(
            ["bash", "-exc", blocks("sh").replace("3333", free_port())],
            cwd=ROOT,
            env=os.environ | {"HOME": home, "PATH": f"{sys.argv[1]}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        made = {path.name for path in Path(home, "packet").glob("*") if path.stat().st_size > 0}
    print(result.stdout)
    shown = [part for line in blocks("text").splitlines() for part in line.split("...")]
    missing = [part for part in shown if shape(part).strip() not in shape(result.stdout)]
    missing += {"flames.svg", "lcov.info", "packet.fst"} - made
    if result.returncode != 0 or missing or not shown:
        sys.exit(f"the tutorial ended with status {result.returncode}, and lacks {missing}")


if __name__ == "__main__":
    main()
