"""From replies to verdicts: `trials` judges one reply, `judging` a run, and `findings` sums up each check."""
