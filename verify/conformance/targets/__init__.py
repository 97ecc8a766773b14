"""Finding a target, calling it in a process of its own, and reading what it returns. No number is judged here."""
