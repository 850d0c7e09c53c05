"""The bridge as a process: it reads the extension's requests, and passes each to the code that serves it."""
