package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"frametop/device/source"
	"frametop/stats/compare"
	"frametop/stats/result"
)

// loadWhole reads a file's whole run. A summary's recording, if that lies beside it, answers what the summary cannot.
// Like source.Load, it gives the run with source.ErrOtherTarget.
func (c *choiceFlags) loadWhole(ctx context.Context, env *Env, path string) (result.Summarized, error) {
	whole, err := load(ctx, env, path, c.Options)
	if whole.Run == nil || !isFile(path) {
		return whole, err
	}
	quiet := *env
	quiet.Stderr = io.Discard
	withFrames := path
	if whole.Timeline.Empty() {
		withFrames = recordingBeside(path)
	}
	if withFrames == "" {
		return whole, err
	}
	reread := func() (*result.Run, error) {
		again, err := load(ctx, &quiet, withFrames, c.Options)
		return again.Run, err
	}
	if errors.Is(err, source.ErrFinished) {
		if again, failed := reread(); failed == nil && again.BeganWith(whole.Run) {
			whole = again.WithNotesOf(whole.Run).Whole(result.Everything)
			err = nil
		}
	}
	whole.Run.Reread = reread
	return whole, err
}

// recordingBeside returns the recording that has a summary's name, or nothing.
func recordingBeside(path string) string {
	stem, isSummary := strings.CutSuffix(path, summaryExt)
	if !isSummary || !isFile(stem+recordingExt) {
		return ""
	}
	return stem + recordingExt
}

// isFile is false for a pipe, which cannot be read again.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.Mode().IsRegular()
}

// loadEntry reads a file to set beside others.
func (c *choiceFlags) loadEntry(ctx context.Context, env *Env, path string, judging compare.Options) (compare.Entry, error) {
	whole, err := c.loadWhole(ctx, env, path)
	if err != nil && !errors.Is(err, source.ErrOtherTarget) { // a summary can be judged against another target, by estimate
		return compare.Entry{}, err
	}
	entry, err := judging.Enter(inputName(path), &whole)
	return entry, inFile(path, err)
}
