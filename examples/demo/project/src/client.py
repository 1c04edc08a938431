def parse_priority(reply):
    return int(reply["priority"])


def read_status(store, job):
    return store[job]
