"""Twisting on one thread, beside C++ that g++ has vectorised with glibc's sine."""

import subprocess
from pathlib import Path

import criterion
from race import Race


def races() -> list[Race]:
    program = criterion.TARGET / "twist-cpp"
    source = Path(__file__).with_name("twist.cpp")
    subprocess.run(["g++", "-O3", "-march=native", "-ffast-math", source, "-o", program], check=True)
    interleaved, planar = map(float, subprocess.check_output([program, "100000"]).split())
    work, ours = "Twist 100,000 on one thread", criterion.seconds("twist/twizzle/100000", criterion.ONE_THREAD)
    peers = {"g++": interleaved, "g++ on planar lists": planar}
    return [Race(work, ours, peer, theirs, "back to back") for peer, theirs in peers.items()]
