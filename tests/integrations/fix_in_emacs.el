;;; Print the current buffer's first diagnostic as JSON, apply its fix and save.  -*- lexical-binding: t -*-

(require 'eglot)

(defun wait-for (what condition)
  (with-timeout (40 (error "Gave up waiting for %s" what))
    (while (not (funcall condition))
      (accept-process-output nil 0.02))))

;; Batch mode has no command loop, which is what would start Eglot and Flymake.
(setq eglot-sync-connect t)
(run-hooks 'post-command-hook)
(wait-for "a diagnostic" (lambda () (flymake-start) (flymake-diagnostics)))

(let ((shown (car (flymake-diagnostics))))
  (goto-char (flymake-diagnostic-beg shown))
  (princ (json-serialize (list :line (line-number-at-pos)
                               :column (1+ (- (point) (line-beginning-position)))
                               :message (flymake-diagnostic-text shown)))))

(eglot-execute (eglot-current-server)
               (car (eglot-code-actions (point) (point))))
(save-buffer)
(eglot-shutdown (eglot-current-server))
