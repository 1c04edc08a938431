<?xml version="1.0" encoding="utf-8"?>
<testsuite name="pytest" tests="6" failures="4">
  <testcase classname="tests.test_submit" name="test_accepts_a_job"/>
  <testcase classname="tests.test_submit" name="test_rejects_an_empty_job"/>
  <testcase classname="tests.test_submit" name="test_priority">
    <failure message="ValueError: invalid literal for int() with base 10: 'high'">Traceback (most recent call last):
  File "/ci/queued/src/client.py", line 2, in parse_priority
    return int(reply["priority"])
ValueError: invalid literal for int() with base 10: 'high'</failure>
  </testcase>
  <testcase classname="tests.test_status" name="test_status_after_submit">
    <failure message="KeyError: 17">Traceback (most recent call last):
  File "/ci/queued/src/client.py", line 6, in read_status
    return store[job]
KeyError: 17</failure>
  </testcase>
  <testcase classname="tests.test_status" name="test_status_after_cancel">
    <failure message="KeyError: 23">Traceback (most recent call last):
  File "/ci/queued/src/client.py", line 6, in read_status
    return store[job]
KeyError: 23</failure>
  </testcase>
  <testcase classname="tests.test_shutdown" name="test_clean_shutdown">
    <failure message="TimeoutError: no answer from queued after 30 s"/>
  </testcase>
</testsuite>
