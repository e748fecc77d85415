package rank

// A kind is what a line's wording says about it.
type kind int

const (
	plain kind = iota

	// These are signs of failure, the weakest first.
	warning
	wrapper    // It says that something failed, and something before it says why.
	errorWord  // It speaks of failure, in no particular form.
	cleanTally // It counts no failures.
	tally      // It counts failures.
	complaint  // It is phrased as an error message.
	located    // It says something of a place in a file.
	labelled   // It has a logger's or a tool's error label.
	verdict    // It lists a test as failed, and the details stand elsewhere.
	exception
	failedTest
	diagnostic // It is a compiler's error, or a crash.
	killed     // The CI system ended the job.

	// These overrule signs of failure.
	harmless
	stackFrame
	quotedCommand // It repeats the text of a command that has ended.
	command       // A shell echoes it. It starts that command's output.
	commandPassed // It ends the output of a command that succeeded.
	commandFailed
	bookkeeping // The CI system wrote it for its own use.

	kinds
)

// strength is how much each kind of line says about a failure.
var strength = [kinds]float64{
	warning: 2, wrapper: 2, errorWord: 3, tally: 4, complaint: 5.5, located: 6, labelled: 7,
	verdict: 7, exception: 8, failedTest: 9, diagnostic: 10, killed: 13,
}

// cues are the conventions by which tools of any language report on their work.
// A line is of the last kind that has a matching cue, unless it is a wrapper or a
// tally: those often borrow the form of an error.
var cues = [kinds][]string{
	warning: {`(?i)\bwarn(ing)?\b`, `: note: `},
	wrapper: {
		`make(\[\d+\])?: \*\*\* (\[|Waiting)`, `recipe for target .* failed`, `ninja: build stopped`,
		`(?i)(exit(ed)?|returned|failed)( with)?( an?)?( non-?zero)?( exit| error)? (code|status|value):? \(?-?[1-9]`,
		`(?i)^\W*(\w+\W+)?(build|compilation|tests?|command|job|task)s? (failed|failure)\W*( in \S+)?$`, `(?i)^\W*fail(ed|ures)[^\w:]*$`, `^(Test suite \S+|Result): FAIL`,
		`^The following build commands failed`,
		`^FAILURE: Build`, `^npm ERR! *($|code|errno|Exit status|Failed at|This is|A complete|Test failed|\S+@\S+ |\S*/_logs/)`,
		`(?i)error:? (could not compile|aborting due to|build failed|test failed)`, `rake aborted!`, `^FAIL(\s+\S+\s+[\d.]+s)?$`,
		`^\[ERROR\] *($|-> \[Help|\[Help|To see the|Re-run|For more|After correcting|Please refer| mvn )`,
		`(?i)there (are|were) (test failures|failing tests)`, `InvocationError`, `CalledProcessError`, `: commands failed`,
		`^\*+ +\w+ TESTS? FAILED +\*+$`, `^Traceback \(most recent call last\)`, `\bcollect2: error`,
	},
	errorWord: {
		`(?i)(^|[^\w/.-])(errors?|fail(s|ed|ure|ures|ing)?|fatal|exception|abort(ed|ing)?|crash(ed)?)($|[^\w/.=-]|\.( |$))`,
		`(?i)\b(invalid|missing|unexpected(ly)?|illegal|undefined|unknown|unsupported|incorrect|conflict|broken|mismatch|timeout|violations?|duplicate|should|must)[ :]`,
		`^@@ -\d+`, `^(---|\+\+\+) [^\s\[]`, `^\s*\^[~^]*\s*$`,
	},
	cleanTally: {`(?i)\b(0|no) (errors|failed|failures)\b`, `(?i)\b(failures|errors|failed)[:=] ?0\b`},
	tally: {
		`(?i)(^|[\s,(])[1-9]\d* (\w+ )?(failed|failing|failures?|errors?|problems?|offenses?)\b($|[,.;:)]| in | \(| detected| found| generated)`,
		`(?i)\b(failures|errors|failed)[:=] ?[1-9]\d*([,.)]|$)`,
	},
	complaint: {
		`(?i)\b(cannot|can't|can not|could not|couldn't|unable to|failed to|did not|does not|doesn't) \w`,
		`(?i)\b(not found|no such|not defined|not allowed|not installed|timed out|denied|refused|unauthorized|forbidden|broken pipe|connection reset|closed by remote host)\b`,
		`(?i)^\W*(expected|actual|got|want(ed)?|received)\b.*\S`, `(?i)\bexpected\b.*\b(but|got|to (be|equal|eq|match))\b`,
		`\b(ERROR|FAIL|FAILED|FAILURE|FATAL)\b`, `(?i)\bfailed(:| on | with | at | for |[.!]?$)`,
		`(?i)\bplease (fix|ensure|make sure|run) `, `^\s*\d+\) \S`, `^\* What went wrong`, `^(Failures|Failed tests|Tests in error|Failed examples|Offenses):`,
	},
	located: {
		`^\s*(\[\w+\] )?[\w./\\@-]+\.\w+:\d+(:\d+)?(: ?| )\S`, `^\s*[\w./\\@-]+\.\w+:\d+:\d+:$`, `(?i)\b(at|on) line \d+,? col(umn)? \d+`,
		`^\s*\d+:\d+(-\d+:\d+)?\s+(warning|✖)\s`, `^\s*\d+ \| (ERROR|WARNING) +\|`,
	},
	labelled: {
		`(?i)^\W*(\w+ )?(error|fatal|err!|critical)( ?[:!\]]| -) *\S`, `^\W*(ERROR|FATAL|error) +\S`, `\b(ERROR|FATAL|[Ee]rror|[Ff]atal) ?[:!] +\S`,
		`^[EF]\d{4} \d\d:`, `^E: \S`, `^! [A-Z]`, `^Error in `, `level=(error|fatal)`, `"level": ?"(error|fatal)"`, `make(\[\d+\])?: \*\*\* No `,
		`: (command not found|No such file or directory|Permission denied|not found)$`,
		`(?i)no space left on device|out of memory|cannot allocate memory`,
	},
	verdict: {`(\.\.\.|:) *(FAIL|FAILED|ERROR)\b( \(.*\))?$`, `\S FAILED( +\[ *\d+%\])?$`},
	exception: {
		`^\W*(Caused by: |Uncaught |Unhandled \w+: )?(\w+(\.|::|\\))*[A-Z]\w*(Error|Exception|Failure)( \[\w+\])?(: |:?$)`,
		`\((\w+::)*[A-Z]\w*Error\)$`, `^Exception in thread`, `^\*\* \(\w[\w.]*\) `, `^E {3,}\S`, `(?i)\bassert(ion)? ?(failed|failure)|failed asserting`,
		`(?i)^(PHP )?(fatal|parse) error: `,
	},
	failedTest: {
		`--- FAIL: `, `^\s*(FAIL|FAILED)(:| in| ) *\S`, `<<< (FAILURE|ERROR)!`, `^\s*(\d+\) )?(Failure|Error):$`, `Failure/Error:`,
		`^\s*not ok \d`, `#\s+Failed test`, `^\s*(✗|✕|✖|✘|×|●|❌)\x{FE0F}? +[\pL/]`, `\*\*\* FAILED`,
		`^\W*\[ *(FAIL|FAILED|Fail) *\] *\S`, `^_{3,} \S.* _{3,}$`, `(Test Failed|Error During Test)( at |$)`, `^\W+\d+\. (Failure|Error)`,
		`^\s*\d+\) (test |\S+::\w+)`, `^\s*Failed +\S+ \[\d`, `(?i)\bfailed (on|at) line \d`,
	},
	diagnostic: {
		`(?i)\S:\d+(:\d+)?:? *(fatal |syntax |parse )?error\b`, `(?i)\(\d+(,\d+)?\):? (fatal )?error\b`, `\berror [A-Z]{1,4}\d{3,5}:`, `^error\[\w+\]:`,
		`(?i)^\[error\] \S+\.\w+:\[?\d+`, `^e: \S+: `, `^\s*\d+:\d+\s+error\s`, `^ERROR in \S`, `undefined reference to`, `^Undefined symbols`, `^CMake Error`,
		`^(vet: )?\S+\.go:\d+:\d+: \S`, `(^|\] )panic: `, `^fatal error: `, `^WARNING: DATA RACE`, `' panicked at `, `Segmentation fault|\(core dumped\)`, `ERROR: \w+Sanitizer`, `^\S+: line \d+: +\d+ (Killed|Aborted)`,
	},
	killed: {
		`^No output has been received in`, `^The job exceeded the maximum (time limit|log length)`, `^The log length has exceeded`,
		`^Too long with no output`, `has exceeded the maximum execution time`, `execution took longer than`, `^Build timed out`,
		`^Timeout \(\d+ minutes\) reached`,
	},
	harmless: {
		`^\s*(✓|✔|√|ok \d|ok\s+\S+\s+[\d(]|PASS\b|--- (PASS|SKIP)|=== (RUN|CONT|PAUSE)|\[ +(OK|RUN) +\])`, `(\.\.\.|:) *(ok|OK|PASS(ED)?|Passed|SKIP(PED)?|skipped)\b[^:]*$`,
		`\S PASSED\b`, `^\s*not ok .*# TODO`, `\(ignored\)$`, `(?i)\bdeprecat(ed|ion)\b[:\]]`, `^npm (WARN|http|notice)`,
		`^\s*(\[INFO\] )?(Download(ing|ed)|Installing|Fetching|Compiling|Collecting|Unpacking|Selecting|Setting up|Preparing|Using|Requirement already|checking|copying|creating|inflating|Get:\d+|Hit|Ign)\b`,
		`^\s*(\S*/)?(gcc|g\+\+|cc|c\+\+|clang(\+\+)?|libtool:) +(-|compile|link)`, `^-- (Performing Test|Looking for)`,
	},
	stackFrame: {
		`^\s+at \S+ ?.*[\d)]$`, `^\s*(from |# )?\S+:\d+:in [` + "`" + `'][^']*'$`, `^\s*File ".*", line \d+, in `, `^\s+\S+\.go:\d+( \+0x\w+)?$`, `^\s*#\d+ +(0x|/)`, `^\s*\.\.\. \d+ more$`,
	},
	quotedCommand: {`^The command "`},
	command:       {`^\$ \S`, `^##\[group\]Run `},
	commandPassed: {`^(The command .*)?" exited with 0\.$`, `^\*+ +End of information dump`},
	commandFailed: {
		`^(The command .*)?" (failed and )?exited with [1-9]\d*( during .*)?\.$`, `Process completed with exit code [1-9]`,
		`^Exited with code( exit status)? [1-9]`, `^ERROR: Job failed: exit`,
		`^!!! Error in \S+:\d+$`, `^\+ EXIT_VALUE=[1-9]`, `^Build step .* marked build as failure`, `^\*+ +Start of information dump`,
	},
	bookkeeping: {`^travis_(time|fold):`, `^section_(start|end):`, `^##\[endgroup\]`, `^Done\. Your build exited`, `^Your build has been stopped`},
}
