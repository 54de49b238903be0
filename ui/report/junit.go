package report

import (
	"cmp"
	"encoding/xml"
	"io"

	"frametop/stats/gate"
	"frametop/ui/plain"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr,omitempty"`
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
	Skipped *junitFault `xml:"skipped"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func writeJUnit(w io.Writer, verdicts []gate.Verdict, failed error) error {
	var file junitFile
	suite := &file.Suite
	suite.Name = "frametop"
	for _, v := range verdicts {
		c := junitCase{Name: plain.Safe(v.Condition), Class: plain.Safe(cmp.Or(v.Of, suite.Name))}
		switch {
		case v.Passed:
			c.Output = plain.Safe(v.Detail)
		case v.Skipped:
			c.Skipped = &junitFault{Message: plain.Safe(v.Detail)}
			suite.Skipped++
		case v.Tolerated:
			c.Skipped = &junitFault{Message: plain.Safe(string(gate.CannotTell) + ": " + v.Detail)}
			suite.Skipped++
		default:
			c.Failure = &junitFault{Message: plain.Safe(v.Detail), Text: plain.Safe(VerdictLine(v))}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	if failed != nil {
		text := plain.Safe(failed.Error())
		fault := &junitFault{Message: text, Text: text}
		suite.Cases = append(suite.Cases, junitCase{Name: "measured and saved", Class: suite.Name, Error: fault})
		suite.Errors = 1
	}
	suite.Tests = len(suite.Cases)
	file.junitCounts = suite.junitCounts
	text, err := xml.MarshalIndent(file, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
