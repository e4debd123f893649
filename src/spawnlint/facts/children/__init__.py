"""What a program does with a running child: its pipes, waits, timers and kills."""
