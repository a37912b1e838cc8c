"""With this folder on PYTHONPATH, a test watches and disturbs Karyo's processes without changing their code."""

import os
import signal
import sys

HOSTS, POISON = os.environ.get("KARYO_TEST_HOSTS_FILE"), os.environ.get("KARYO_TEST_POISON")
_hosts = HOSTS and os.open(HOSTS, os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def _watch(event, arguments):
    if _hosts and event == "socket.getaddrinfo":
        os.write(_hosts, f"{arguments[0]}\n".encode())
    elif _hosts and event == "socket.connect" and isinstance(arguments[1], tuple):
        os.write(_hosts, f"{arguments[1][0]}\n".encode())
    elif POISON and event == "open" and "worker" in sys.argv and str(arguments[0]).endswith(POISON):
        os.kill(os.getpid(), signal.SIGKILL)


sys.addaudithook(_watch)
