package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/pgverdict/pgverdict/compare"
	"github.com/pgverdict/pgverdict/internal/label"
	"github.com/pgverdict/pgverdict/report/internal/doc"
	"github.com/pgverdict/pgverdict/report/internal/plain"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitCounts
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out"`
}

type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	Failure *junitReason `xml:"failure"`
	Error   *junitReason `xml:"error"`
	Output  string       `xml:"system-out,omitempty"`
}

// junitReason says the same twice: Jenkins shows the attribute, GitLab the text.
type junitReason struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit makes a test case of each check: a failure where it failed, an error where it could not judge.
func writeJUnit(w io.Writer, result *compare.Result, options Options) error {
	var summary strings.Builder
	if err := plain.Write(&summary, document(result, options, doc.Brief), plain.Options{}); err != nil {
		return err
	}
	suite := junitSuite{junitCounts: junitCounts{Name: "pgverdict"}, Output: summary.String()}
	taken := map[string]int{}
	for _, check := range result.Checks() {
		c := junitCase{Class: "pgverdict." + check.Kind, Name: label.Printable(check.Name)}
		if taken[c.Name]++; taken[c.Name] > 1 { // CI systems show one test of a name
			c.Name += fmt.Sprintf(" (%d)", taken[c.Name])
		}
		message := label.Printable(check.Message)
		switch check.Outcome {
		case compare.Failed:
			c.Failure, suite.Failures = &junitReason{message, message}, suite.Failures+1
		case compare.Undecided:
			c.Error, suite.Errors = &junitReason{message, message}, suite.Errors+1
		default:
			c.Output = message
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Tests = len(suite.Cases)
	out, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", " ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, out)
	return err
}
