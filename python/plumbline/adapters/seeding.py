"""How a transformer's families of transformations are switched and shuffled."""

import random

from plumbline.adapters.job import Node, option

SEEDS = 16


def switches(summaries: dict[str, str]) -> list[Node]:
    seed = option("seed", [str(n) for n in range(SEEDS)], "the order of the transformations, and their places")
    return [seed] * bool(summaries) + [option(name, ["on", "off"], summary) for name, summary in summaries.items()]


def in_order(families: list[str], seed: int) -> list[str]:
    """Seed 0 keeps the order. Switching one family off moves no other, so that a fault can be traced to one."""
    return sorted(families, key=lambda name: random.Random(f"place of {name} {seed}").random()) if seed else families


def generator_for(family: str, seed: int) -> random.Random:
    return random.Random(f"{family} {seed}")


def leaves_out(rng: random.Random, seed: int) -> bool:
    """Seed 0 tries every place."""
    return bool(seed) and rng.random() < 0.25
