# Tells each student who has pushed how their answers are read, and gives their verdicts if the set
# has attempts. It needs the secret STUDENTS_TOKEN, with "Contents: read and write".
# If students do not hand in by git, disable this workflow: each run uses a minute or more.
name: Respond

on:
  schedule:
    # `grader publish` reads the hours from here, to tell students when to expect a reply.
    - cron: "47 */2 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: marking

env:
  GIT_AUTHOR_NAME: grader
  GIT_AUTHOR_EMAIL: grader@users.noreply.github.com
  GIT_COMMITTER_NAME: grader
  GIT_COMMITTER_EMAIL: grader@users.noreply.github.com

jobs:
  respond:
    name: Collect and reply
    if: github.event.repository.private
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # to commit what was received, and the attempts used
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.ref }} # with whatever an earlier run committed while this one waited
          persist-credentials: true
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install grader
        run: python -m pip install --quiet --no-compile .github/grader/*.whl
      - name: Collect and reply
        env:
          GH_TOKEN: ${{ secrets.STUDENTS_TOKEN }}
        run: |
          keep() {
            if [ -n "$(git status --porcelain -- received)" ]; then
              git add received
              git commit --quiet --message "$1"
              git pull --quiet --rebase
              git push --quiet
            fi
          }
          status=0
          grader respond --no-send || status=1
          # An attempt is on record before its verdict goes out.
          keep "Collect answers"
          grader respond --no-collect || status=1
          keep "Record the replies sent"
          exit "$status"
