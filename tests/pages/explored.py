"""Made-up questions to a shop, with vectors and further columns."""

import numpy as np
import pandas as pd

TOPICS = ["lost parcel", "refund", "password", "broken screen", "cracked glass"]
FILLERS = ["my", "the", "today", "again", "hello", "thanks", "urgent", "order", "question"]


def questions(n=600):
    """The last two topics overlap, and refunds are the expensive ones."""
    rng, topics = np.random.default_rng(0), np.arange(n) % 5
    centres = 6 * np.eye(20)[[0, 1, 2, 3, 3]] + 1.5 * np.eye(20)[4] * (np.arange(5) == 4)[:, None]
    words = rng.choice(FILLERS, (n, 3))
    frame = pd.DataFrame(
        {
            "text": [
                f"{a} {TOPICS[t]} {b} {c} {i}"
                for i, (t, (a, b, c)) in enumerate(zip(topics, words, strict=True))
            ],
            "topic": np.array(TOPICS)[topics],
            "amount": (rng.exponential(20, n) + 100 * (topics == 1)).round(2),
            "shop": rng.choice(["north", "south"], n),
            "customer": [f"Customer {i}" for i in range(n)],
        }
    )
    return (centres[topics] + rng.normal(0, 0.6, (n, 20))).astype(np.float32), frame
