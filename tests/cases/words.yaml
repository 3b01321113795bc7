- name: choices-with-reasons
  spec: |
    title: A test
    data: {x: "[2, 4, 9]"}
    text: A packet makes a claim about seeds.
    parts:
      statistic: {prompt: Work out the statistic., answer: mean(x)}
      p_value: {prompt: Work out its p-value., answer: '1 - pchisq(mean(x), 1)'}
      rejected: {prompt: 'Is the claim rejected?', answer: 'part("p_value") < 0.05'}
      strongly: {prompt: 'Is the claim rejected at 1%?', answer: 'part("p_value") < 0.01'}
      decision:
        prompt: What do you conclude?
        choices:
          - {text: The claim is rejected., right: 'part("p_value") < 0.05'}
          - {text: The data are too weak to reject the claim., right: 'part("p_value") >= 0.05'}
      share: {prompt: What share sprouts, answer: 3/8}
      range: {prompt: Give an interval., kind: interval, answer: '[qgamma(0.05, 60, 10), qgamma(0.95, 60, 10)]'}
  cases:
    - [rejected, "Yes, reject", right]
    - [rejected, "Yes, 0.025 is less than 0.05", right]
    - [rejected, "Yes, do not reject", unreadable]
    - [rejected, "Yes, or no", unreadable]
    - [rejected, "Yes, bananas", unreadable]
    - [strongly, "No, fail to reject", right]
    - [strongly, "No, p > 0.01", right]
    - [strongly, "No, reject", unreadable]
    - [strongly, "no idea", unreadable]
    - [decision, reject the claim, right]
    - [decision, "reject the claim, p < 0.05", right]
    - [decision, do not reject the claim, not_right]
    - [decision, "reject, the data are too weak", not_right]
    - [rejected, "no", part, {statistic: "2.5"}]
    - [rejected, "no", part, {statistic: "2.5", p_value: "0.114"}]
    - [rejected, "no", wrong, {statistic: "2.5", p_value: "0.0186"}]
    - [rejected, "no", wrong, {statistic: "2.5", p_value: "0.0253"}]
    - [share, 3 of the 8 seeds, right]
    - [share, 3 seeds out of 8, right]
    - [share, 0.75 (50%), unreadable]
    - [range, "qgamma(c(0.05, 0.95), shape = 60, rate = 10)", right]
    - [range, "qgamma(c(0.025, 0.975), shape = 60, rate = 10)", wrong]
