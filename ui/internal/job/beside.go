package job

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"frametop/device/recording"
	"frametop/stats/result"
	"frametop/ui/internal/outfile"
)

// scratchRecording holds a run's samples until its end shows which layers are the game's. Only its owner can read the file.
// It keeps a failure to itself, since nobody has asked for this recording, and the run must go on without it.
type scratchRecording struct {
	file     *os.File
	buffer   *bufio.Writer // Each write to a file wakes the Go runtime's monitor thread, which costs more than the write.
	unlinked bool
	err      error
}

func newScratchRecording() *scratchRecording {
	file, err := os.CreateTemp("", "frametop-")
	if err != nil {
		return &scratchRecording{err: err}
	}
	// Where an open file can be removed, nothing is left behind however the process ends.
	unlinked := os.Remove(file.Name()) == nil
	return &scratchRecording{file: file, buffer: bufio.NewWriterSize(file, 32<<10), unlinked: unlinked}
}

func (s *scratchRecording) Write(p []byte) (int, error) {
	if s.err == nil {
		_, s.err = s.buffer.Write(p)
	}
	return len(p), nil
}

// read must come after the last Write.
func (s *scratchRecording) read() (*recording.Reader, error) {
	if s.err == nil {
		s.err = s.buffer.Flush()
	}
	if s.err != nil {
		return nil, fmt.Errorf("its temporary file failed: %w", s.err)
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return recording.NewReader(s.file)
}

func (s *scratchRecording) remove() {
	if s.file == nil {
		return
	}
	_ = s.file.Close() // nothing in it is needed any more
	if !s.unlinked {
		_ = os.Remove(s.file.Name())
	}
}

// saveBeside writes the recording of a run that has ended, with no more of other apps than its summary has.
func (j *Job) saveBeside(path string, whole *result.Summarized) error {
	redactor, err := newRedactor(whole, j.SurfacesOf)
	if err != nil {
		return err
	}
	samples, err := j.scratch.read()
	if err != nil {
		return err
	}
	file, err := outfile.CreateNew(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	err = copyRedacted(buffered, samples, redactor)
	err = cmp.Or(err, buffered.Flush(), file.Sync(), file.Close())
	if err != nil {
		return errors.Join(outfile.CannotWrite(path, err), os.Remove(path))
	}
	return nil
}

func copyRedacted(to io.Writer, from *recording.Reader, redactor *redactor) error {
	out, err := recording.NewWriter(to, from.Options)
	if err != nil {
		return err
	}
	for {
		next, err := from.Next()
		if errors.Is(err, io.EOF) {
			return cmp.Or(out.Write(redactor.outcome()), out.End())
		}
		if err != nil {
			return err
		}
		redactor.redact(&next)
		if err := out.Write(next); err != nil {
			return err
		}
	}
}
