<testsuites name="nextest-run"><testsuite name="till" file="/shop/t.js">
<testcase classname="t.js" name="a" time="0.1"><failure message="jam">&#x1B;[31m&#0;</failure></testcase>
<testsuite name="inner"><testcase name="b" file="file:///C:/t.js"><skipped/></testcase></testsuite>
<testcase classname="till" name="c"><flakyError message="late"/><rerunFailure/></testcase>
</testsuite></testsuites>
