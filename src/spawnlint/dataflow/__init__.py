"""Following values through a file and what it imports, on demand, for any language.

The modules here call one another through `Flow`, which remembers every answer and breaks cycles.
"""
