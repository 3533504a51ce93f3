;;; Common Lisp has the same suffix.
(defun blur (image) image)
