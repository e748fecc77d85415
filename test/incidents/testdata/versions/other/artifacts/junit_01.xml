<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="project-e2e" tests="2" failures="1">
<testcase name="[It] When following the quick start Should create a workload cluster" classname="project-e2e" status="passed" time="12"></testcase>
<testcase name="[It] When upgrading a workload cluster with runtime hooks Should create, upgrade and delete a workload cluster [ClusterClass]" classname="project-e2e" status="failed" time="250">
<failure message="Timed out after 600.001s." type="failed">[FAILED] Timed out after 600.001s.
No control plane machine became ready
Expected
    &lt;int&gt;: 0
to equal
    &lt;int&gt;: 1
In [It] at: /go/src/example.com/project/test/framework/machines.go:211 @ 03/04/20 06:40:12.000
</failure>
<system-err>[FAILED] Timed out after 600.001s.
No control plane machine became ready
Expected
    &lt;int&gt;: 0
to equal
    &lt;int&gt;: 1
In [It] at: /go/src/example.com/project/test/framework/machines.go:211 @ 03/04/20 06:40:12.000
</system-err>
</testcase>
</testsuite></testsuites>
