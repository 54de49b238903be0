package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"frametop/device/source"
	"frametop/stats/compare"
	"frametop/stats/result"
	"frametop/stats/sample"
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
	whole.Run.Reread = func() (*result.Run, error) {
		again, err := load(ctx, &quiet, withFrames, c.Options)
		return again.Run, err
	}
	if !errors.Is(err, source.ErrFinished) {
		return whole, err
	}
	changed := result.Choices{Layer: c.Filter != sample.Filter{}, Rests: c.IdleOver != 0}
	if again := whole.Run.Redo(changed); again != nil {
		again.Reread = whole.Run.Reread
		return again.Whole(result.Everything), nil
	}
	if whole.Run.Part == nil {
		err = fmt.Errorf("%w; %s is not of the same whole run", err, withFrames)
	}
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
