package adb

import (
	"io"
	"os"
	"syscall"
	"unsafe"
)

// quietPipe reads and writes as os.File does, but without telling the Go runtime of each system call. Told, it wakes
// its monitor thread, which is a fifth of a live run's CPU. That is needless here: the pipes of os/exec never block.
// It does not embed the file, whose WriteString would go round it.
type quietPipe struct {
	io.Closer
	syscall.Conn
}

func quiet(pipe io.Closer) io.ReadWriteCloser {
	return quietPipe{Closer: pipe, Conn: pipe.(*os.File)} //nolint:forcetypeassert // os/exec's pipes are files
}

func (p quietPipe) Read(b []byte) (int, error) {
	n, err := p.call(syscall.SYS_READ, syscall.RawConn.Read, b)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}

func (p quietPipe) Write(b []byte) (done int, err error) {
	for n := 0; done < len(b) && err == nil; done += n {
		n, err = p.call(syscall.SYS_WRITE, syscall.RawConn.Write, b[done:])
	}
	return done, err
}

// call waits in the runtime's poller until the pipe is ready or closed.
func (p quietPipe) call(trap uintptr, whenReady func(syscall.RawConn, func(uintptr) bool) error, b []byte) (int, error) {
	var n uintptr
	var errno syscall.Errno
	conn, err := p.SyscallConn()
	if err == nil {
		err = whenReady(conn, func(fd uintptr) bool {
			//nolint:gosec // as syscall.Read does
			n, _, errno = syscall.RawSyscall(trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b)))
			return errno != syscall.EAGAIN
		})
	}
	if err == nil && errno != 0 {
		err = errno
	}
	if err != nil {
		return 0, err
	}
	return int(n), nil
}
