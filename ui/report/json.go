package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"frametop/ui/plain"
)

// joinLists puts each long list of numbers on one line. No string can hold the start of one, for its line break.
func joinLists(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for {
		before, rest, found := bytes.Cut(data, []byte("[\n"))
		out = append(out, before...)
		data = rest
		if !found {
			return out
		}
		after := bytes.TrimLeft(rest, "0123456789-+.e nul,\n")
		list := rest[:len(rest)-len(after)]
		out = append(out, '[')
		if !bytes.HasPrefix(after, []byte("]")) || bytes.Count(list, []byte(",")) < 2 {
			out = append(out, '\n')
			continue
		}
		for word := range bytes.FieldsSeq(list) {
			out = append(out, word...)
		}
		data = after
	}
}

// WriteJSON writes indented JSON that is safe to print: the encoder escapes only some control characters itself.
func WriteJSON[T any](w io.Writer, v T) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	data = joinLists(data)
	out := make([]byte, 0, len(data)+1)
	for _, r := range string(data) {
		if r > '~' && plain.Unsafe(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	_, err = w.Write(append(out, '\n'))
	return err
}
