"""Reads an event file with TensorBoard's loader, for at most so many CPU seconds: load.py FILE SECONDS"""

import sys
import time

from tensorboard.backend.event_processing.event_file_loader import EventFileLoader

events = 0
for _ in EventFileLoader(sys.argv[1]).Load():
    events += 1
    if events % 10_000 == 0 and time.process_time() > float(sys.argv[2]):
        break
print(events)
