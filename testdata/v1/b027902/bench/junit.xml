<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="frametop" tests="1" failures="0" errors="0">
  <testsuite name="frametop" tests="1" failures="0" errors="0">
    <testcase name="avg_fps=50%" classname="DEMO1 b">
      <system-out>57.435 to 57.436, +0.0%, in DEMO1 b</system-out>
    </testcase>
  </testsuite>
</testsuites>
