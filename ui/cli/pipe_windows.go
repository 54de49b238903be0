package cli

import "golang.org/x/sys/windows"

// Which of them a write gets depends on how the reader left.
var closedPipeErrors = []error{windows.ERROR_BROKEN_PIPE, windows.ERROR_NO_DATA, windows.ERROR_PIPE_NOT_CONNECTED}
