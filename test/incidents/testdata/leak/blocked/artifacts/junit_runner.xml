<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="kubetest2" tests="2">
  <testcase classname="kubetest2" name="Up" time="660"><failure>exit status 1</failure></testcase>
  <testcase classname="kubetest2" name="Down" time="240"></testcase>
</testsuite>
