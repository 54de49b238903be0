package life

import (
	"regexp"
	"strconv"
	"strings"

	"frametop/stats/engine"
	"frametop/stats/series"
)

// valuesStart begins the message with which a game sets its own values, as in "frametop-values: enemies=42 x=1.5".
const valuesStart = "frametop-values: "

var (
	valuesLine = regexp.MustCompile(`^` + engine.MessagePrefix + valuesStart + `(.*)`)
	// valuePair allows for a comma or a semicolon after the number.
	valuePair   = regexp.MustCompile(`^(` + series.ValueNameChars + `)=(.*?)[,;]?$`)
	valueNumber = regexp.MustCompile(`^[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf|infinity))$`)
	// inAnyLocale turns a number as a phone formats it into one that Go reads.
	inAnyLocale = strings.NewReplacer(",", ".", "−", "-", "∞", "inf")
)

// loggedValues is what one line says. Nothing else of it is kept, since the log may hold secrets.
type loggedValues struct {
	points     []series.Point
	unreadable []series.Name // these had something else than a number
	// hasBadPair says that some word has an equals sign, and yet gave no point.
	hasBadPair bool
}

func parseValues(text string) (line loggedValues) {
	for word := range strings.FieldsSeq(text) {
		pair := valuePair.FindStringSubmatch(word)
		if pair == nil {
			line.hasBadPair = line.hasBadPair || strings.Contains(word, "=")
			continue
		}
		name, digits := series.OfValue(pair[1]), inAnyLocale.Replace(pair[2])
		if !valueNumber.MatchString(digits) {
			line.unreadable = append(line.unreadable, name)
			line.hasBadPair = true
			continue
		}
		// What is out of range becomes the largest value, so that it still fails a limit.
		value, _ := strconv.ParseFloat(digits, 64)
		value = min(max(value, -series.LargestValue), series.LargestValue)
		line.points = append(line.points, series.Point{Key: series.Key{Name: name}, Value: value})
	}
	return line
}
