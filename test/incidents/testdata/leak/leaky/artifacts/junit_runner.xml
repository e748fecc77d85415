<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="kubetest2" tests="3">
  <testcase classname="kubetest2" name="Up" time="1800"></testcase>
  <testcase classname="kubetest2" name="Test" time="7200"></testcase>
  <testcase classname="kubetest2" name="Down" time="900"><failure>exit status 1</failure></testcase>
</testsuite>
