package job

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"frametop/ui/internal/outfile"
)

// recordingFile is the file of --record.
type recordingFile struct{ file *os.File }

func createRecording(path string) (*recordingFile, error) {
	f, err := outfile.CreateNew(path)
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists, and --record never overwrites a file", path)
	}
	return &recordingFile{f}, err
}

// Write fails once the file is gone. Writing to a removed file would go on working, into nothing.
func (r *recordingFile) Write(p []byte) (int, error) {
	n, err := r.file.Write(p)
	if err == nil {
		_, err = os.Stat(r.file.Name())
	}
	if err != nil {
		return n, outfile.CannotWrite(r.file.Name(), err)
	}
	return n, nil
}

// close removes a recording that is not worth keeping, which would only block the next attempt.
func (r *recordingFile) close(keep bool) error {
	if !keep {
		return errors.Join(r.file.Close(), os.Remove(r.file.Name()))
	}
	if err := errors.Join(r.file.Sync(), r.file.Close()); err != nil {
		return outfile.CannotWrite(r.file.Name(), err)
	}
	return nil
}
