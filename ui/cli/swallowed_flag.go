package cli

import (
	"regexp"
	"strings"
)

// swallowedFlag finds a flag within another argument, after a quote that should have ended that argument.
var swallowedFlag = regexp.MustCompile(`" +(?:[^"]* )?(--[a-z][a-z-]+)`)

// checkQuotes refuses what Windows makes of "C:\builds\" --require X: one argument, since \" does not end it. The check would be lost.
func checkQuotes(args []string) error {
	for _, arg := range args {
		if m := swallowedFlag.FindStringSubmatch(arg); m != nil && strings.Count(arg, `"`)%2 == 1 {
			return usagef(`the flag %s has ended up inside another argument; if a quoted value ends in \, remove that backslash`, m[1])
		}
	}
	return nil
}
