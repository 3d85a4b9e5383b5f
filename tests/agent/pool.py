"""A small manual, and a question that it answers."""

GUIDE = """# Pool

## Size

The pool holds [8 connections](limits.md) by default. Idle ones close after a minute.

## Resizing

Change the pool size by calling `resize`:

```python
pool.resize(rows[2])
```

## Limits

| Setting | Largest |
|---|---|
| queue depth | 500 |
| timeout | 30 |
"""
QUESTION = "How many connections does the pool hold?"
RIGHT = "By default it holds 8 connections."
WRONG = "The pool holds 64 connections."
