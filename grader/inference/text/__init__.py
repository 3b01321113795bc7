"""The functions of counts and text: n-gram models, smoothing, entropy and naive Bayes."""
