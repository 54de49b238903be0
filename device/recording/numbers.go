package recording

import (
	"bytes"
	"errors"
	"strconv"
)

// numbers is a JSON list of integers. They are most of a recording, and decoding them
// by reflection would make up most of the time that it takes to read one.
type numbers []int64

var errNumbers = errors.New("expected a list of whole numbers")

// UnmarshalJSON may rely on data being valid JSON.
func (n *numbers) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return errNumbers
	}
	list := bytes.TrimSpace(data[1 : len(data)-1])
	if len(list) == 0 {
		return nil
	}
	*n = make(numbers, 0, bytes.Count(list, []byte(","))+1)
	for item := range bytes.SplitSeq(list, []byte(",")) {
		v, err := strconv.ParseInt(string(bytes.TrimSpace(item)), 10, 64)
		if err != nil {
			return errNumbers
		}
		*n = append(*n, v)
	}
	return nil
}
