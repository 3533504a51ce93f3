;;; A user's session with ggtags, in the tree of test_global_plugins.py  -*- lexical-binding: t -*-
;; Each step prints a line that says where it left the cursor, or what it found.

(package-initialize)
(require 'ggtags)
(setq ggtags-executable-directory (getenv "LINKS"))
(add-hook 'c-mode-common-hook #'ggtags-mode)
(defvar session-root default-directory)

(defun session-say (step value)
  (princ (format "%s: %s\n" step value)))

(defun session-visit (file word)
  (find-file (expand-file-name file session-root))
  (goto-char (point-min))
  (search-forward word)
  (goto-char (match-beginning 0)))

(defvar session-outcome nil)
(advice-add 'ggtags-global-handle-exit :before
            (lambda (&rest _) (setq session-outcome ggtags-global-exit-info)))

(defun session-search (step command)
  "Run COMMAND, and report its count, the kind of its tags, and the place of the first."
  (setq session-outcome nil)
  (funcall command)
  (while (not session-outcome)
    (accept-process-output nil 0.02))
  ;; Among several, the jump to the first waits for a timer.
  (while (cl-find 'compilation-auto-jump timer-list :key #'timer--function)
    (accept-process-output nil 0.02))
  (with-current-buffer (window-buffer)
    (session-say step (format "%s %s %s:%d:%d" (nth 1 session-outcome) (nth 2 session-outcome)
                              (file-relative-name buffer-file-name session-root)
                              (line-number-at-pos) (current-column)))))

(defun session-dwim ()
  (call-interactively #'ggtags-find-tag-dwim))

(cl-letf (((symbol-function 'yes-or-no-p) #'always))
  (ggtags-create-tags session-root))

(session-visit "main.c" "fill")
(session-search "definition" #'session-dwim)
(session-visit "my lib/tank.c" "fill")
(session-search "references" #'session-dwim)
(session-visit "main.c" "level")
(session-search "member" #'session-dwim)
(session-search "symbol" (lambda () (ggtags-find-other-symbol "puts")))
(session-search "grep" (lambda () (ggtags-grep "full +now")))
(session-search "file" (lambda () (ggtags-find-file "tank.h")))
(session-visit "main.c" "fill")
(session-say "completion" (all-completions "fi" ggtags-completion-table))

(goto-char (point-max))
(insert "void drain(void) {}\n")
(save-buffer)
(session-search "saved" (lambda () (ggtags-find-definition "drain")))
