// Package source opens any file that frametop reads, and knows it by its content.
package source

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"frametop/device/dumpsys"
	"frametop/device/perfetto"
	"frametop/device/recording"
	"frametop/stats/result"
	"frametop/stats/sample"
)

const (
	// maxText bounds a dump or a summary, which is read whole. Recordings and traces are streamed.
	maxText  = 64 << 20
	headSize = 64 << 10
)

// AsText is the one place where bytes become text.
func AsText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// Load summarises a file. Of opts it takes the filter, the target, IdleOver, CrashMessages and the label, where they are set.
// Even with a *session.NoFramesError, the result lists the file's layers.
func Load(file io.ReadSeeker, opts sample.Options) (result.Summarized, error) {
	head, err := io.ReadAll(io.LimitReader(file, headSize))
	if err != nil {
		return result.Summarized{}, err
	}
	if perfetto.IsExport(head) {
		return result.Summarized{}, errors.New("this is frametop's own export, for Perfetto's viewer; " +
			"report on the recording or the trace that it was made from")
	}
	if perfetto.IsTrace(head) {
		opts.Source = sample.FromTrace
		return LoadCapture(file, opts, Circumstances{})
	}
	in := bufio.NewReaderSize(AsText(io.MultiReader(bytes.NewReader(head), file)), headSize)
	head, _ = in.Peek(headSize) // if reading failed, it fails again below
	if at := findRecording(head); at != nil {
		above := head[:at[0]]
		if bytes.Contains(above, []byte(`"schema"`)) {
			return result.Summarized{}, fmt.Errorf("line %d: a recording follows a summary; keep each in a file of its own",
				lineAt(head, at[1]))
		}
		if err := dumpsys.Joined(above, dumpsys.Unknown); err != nil {
			return result.Summarized{}, err
		}
		return loadRecording(in, opts)
	}
	if at := bytes.IndexByte(bytes.TrimRight(head, "\x00"), 0); at >= 0 {
		return result.Summarized{}, fmt.Errorf("line %d: a zero byte, so this is binary, or UTF-16 without a byte order mark; %s",
			lineAt(head, at), readable)
	}
	text, err := io.ReadAll(io.LimitReader(in, maxText+1))
	switch {
	case err != nil:
		return result.Summarized{}, err
	case len(text) > maxText:
		return result.Summarized{}, fmt.Errorf("the file is over the limit of %d MiB for a dump or a summary", maxText>>20)
	case len(bytes.TrimSpace(text)) == 0:
		return result.Summarized{}, errors.New("line 1: the file is empty. A timestats dump is empty unless -enable came before it")
	}
	return loadText(text, opts)
}

// IsRecording looks at the start of a file, and seeks back there.
func IsRecording(file io.ReadSeeker) (bool, error) {
	head, err := io.ReadAll(io.LimitReader(AsText(file), headSize))
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	return findRecording(head) != nil, err
}

const readable = "frametop reads timestats, --latency and gfxinfo dumps, Perfetto traces, and its own recordings and JSON summaries"

var (
	recordingHeader = regexp.MustCompile(`(?m)^\s*\{.*` + recording.Magic)
	jsonObject      = regexp.MustCompile(`(?m)^\s*\{\s*"`)
)

// findRecording returns the bounds of a recording's header, or nil. The pattern alone is slow over a long text.
func findRecording(text []byte) []int {
	if !bytes.Contains(text, []byte(recording.Magic)) {
		return nil
	}
	return recordingHeader.FindIndex(text)
}

func loadText(text []byte, opts sample.Options) (result.Summarized, error) {
	if at := findRecording(text); at != nil {
		return result.Summarized{}, fmt.Errorf("line %d: a recording starts here, after much other text; keep it in a file of its own",
			lineAt(text, at[1]))
	}
	if bytes.Contains(text, []byte(`schema"`)) {
		if at := jsonObject.FindIndex(text); at != nil {
			return loadSummary(text, at[0], opts)
		}
	}
	if json.Valid(text) && bytes.ContainsAny(text, "{[") { // a bare number is the head of a --latency table
		return result.Summarized{}, foreignJSON(1)
	}
	text = dumpsys.Tidy(text)
	kind, err := dumpsys.Identify(text)
	if err == nil && kind != dumpsys.Unknown {
		err = dumpsys.Joined(text, kind)
	}
	if err != nil {
		return result.Summarized{}, err
	}
	if load := loaders[kind]; load != nil {
		return load(text, opts)
	}
	rest := bytes.TrimSpace(text)
	line := lineAt(text, bytes.Index(text, rest))
	if err := dumpsys.Failure(text); err != nil {
		return result.Summarized{}, fmt.Errorf("line %d: there is no dump: %w", line, err)
	}
	first, _, _ := bytes.Cut(rest, []byte("\n"))
	return result.Summarized{}, fmt.Errorf("line %d: %.40q begins no format that is known; %s", line, bytes.TrimSpace(first), readable)
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}
