"""Waiting for processes that a test did not start itself."""

import ctypes
import os
import time

from harness import TIMEOUT, TreeTest

PR_SET_CHILD_SUBREAPER = 36


def eventually(condition):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def has_no_children():
    """Reaps those that have ended."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return True
    return False


class OrphansTest(TreeTest):
    """For programs whose children outlive them. The test adopts those, and keeps its folder until they end."""

    def setUp(self):
        super().setUp()
        self.assertEqual(ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1)), 0)
        self.addCleanup(self.await_orphans)

    def await_orphans(self):
        """Only once the test's own processes have been waited for."""
        eventually(has_no_children)
