title: Two samples
data:
  x: ~ normal(20, 3, size=11, decimals=1)
  y: ~ normal(22, 3, size=9, decimals=1)
  sp: sqrt((10*var(x) + 8*var(y))/18)
text: Method A gave {{ x }}. Method B gave {{ y }}.
parts:
  ci: {prompt: Give the pooled 95% t interval for A minus B., kind: interval, answer: 'mean(x) - mean(y) + [-1, 1]*qt(0.975, 18)*sp*sqrt(1/11 + 1/9)'}
  p: {prompt: Give the two-sided p-value., answer: '2*pt(-abs(mean(x) - mean(y))/(sp*sqrt(1/11 + 1/9)), 18)'}
  ratio: {prompt: Give the 90% interval for the ratio of variances., kind: interval, answer: '[var(x)/var(y)/qf(0.95, 10, 8), var(x)/var(y)/qf(0.05, 10, 8)]'}
  which:
    prompt: Which sample has the larger variance?
    choices: [{text: Method A, right: var(x) > var(y)}, {text: Method B, right: var(x) <= var(y)}]
  why: {kind: written, prompt: What does the pooled test assume?, answer: Independent normal samples of equal variance.}
