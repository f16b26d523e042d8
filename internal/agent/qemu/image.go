package qemu

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"syscall"
)

var imageName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._+-]{0,254}$`)

const qcowMagic = "QFI\xfb"

// openImage opens a raw disk image in dir, following no link out of it.
func openImage(dir, name string) (*os.File, error) {
	if dir == "" {
		return nil, errors.New("this sled has no image directory")
	}
	if !imageName.MatchString(name) {
		return nil, fmt.Errorf("image %.80q is not a plain file name of letters, digits and ._+-", name)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("open the image directory: %w", err)
	}
	defer root.Close()

	// Without O_NONBLOCK, opening a FIFO would hang.
	image, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("image %q is not on this sled", name)
	}
	if err != nil {
		return nil, fmt.Errorf("image %q: %w", name, err)
	}
	if err := checkRaw(image); err != nil {
		return nil, errors.Join(fmt.Errorf("image %q: %w", name, err), image.Close())
	}
	return image, nil
}

// checkRaw only explains the likeliest mistakes. QEMU is told that the format
// is raw whatever the file holds, since other formats can name host files.
func checkRaw(image *os.File) error {
	info, err := image.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	magic := make([]byte, len(qcowMagic))
	if n, _ := image.ReadAt(magic, 0); string(magic[:n]) == qcowMagic {
		return errors.New("only raw images are supported; use qemu-img convert -O raw")
	}
	return nil
}
