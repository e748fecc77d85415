<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="kubetest" tests="4">
  <testcase classname="e2e.go" name="Up" time="1230"></testcase>
  <testcase classname="e2e.go" name="ClusterLoaderV2" time="26331"></testcase>
  <testcase classname="e2e.go" name="DumpClusterLogs" time="600"></testcase>
  <testcase classname="e2e.go" name="TearDown" time="25"></testcase>
</testsuite>
