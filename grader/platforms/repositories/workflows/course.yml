# Keep this repository private: it holds the seed, the keys and the marks.
# Collecting needs the secret STUDENTS_TOKEN: a fine-grained token for the students' repositories
# with "Contents: read", or "Contents: read and write" to return feedback from here.
name: Course

on:
  push:
  schedule:
    # Only how often marks are brought up to date. Lateness goes by GitHub's time of each push.
    - cron: "17 5 * * *"
  workflow_dispatch:
    inputs:
      set:
        description: The set to mark (empty for every issued set)
        type: string
      return:
        description: Send that set's feedback to the students
        type: boolean
      allow_lower:
        description: Allow a mark that was already returned to go down
        type: boolean

permissions: {}

concurrency:
  group: ${{ github.event_name == 'push' && github.run_id || 'marking' }}

env:
  SET: ${{ inputs.set }}
  ALLOW_LOWER: ${{ inputs.allow_lower && '--allow-lower' || '' }}
  GIT_AUTHOR_NAME: grader
  GIT_AUTHOR_EMAIL: grader@users.noreply.github.com
  GIT_COMMITTER_NAME: grader
  GIT_COMMITTER_EMAIL: grader@users.noreply.github.com

jobs:
  private:
    name: Refuse a public repository
    if: ${{ !github.event.repository.private }}
    runs-on: ubuntu-latest
    steps:
      - name: Say why nothing is marked
        env:
          PRIVATE: ${{ github.event.repository.private }}
        run: |
          if [ "$PRIVATE" != true ]; then
            echo "::error::Anyone can read the keys here. Make the repository private, and change the seed."
            exit 1
          fi

  lint:
    name: Lint the exercises
    if: github.event.repository.private && github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: read # the exercises
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install grader
        run: python -m pip install --quiet .github/grader/*.whl
      - name: Lint
        run: grader lint

  collect:
    name: Collect the answers
    if: github.event.repository.private && github.event_name != 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write # to commit what was received
    outputs:
      commit: ${{ steps.keep.outputs.commit }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.ref }} # with whatever an earlier run committed while this one waited
          persist-credentials: true
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install grader
        run: python -m pip install --quiet .github/grader/*.whl
      - name: Collect
        env:
          GH_TOKEN: ${{ secrets.STUDENTS_TOKEN }}
        run: grader collect -- ${SET:+"$SET"}
      - name: Commit what was received
        id: keep
        if: ${{ !cancelled() }}
        run: |
          if [ -n "$(git status --porcelain -- received)" ]; then
            git add received
            git commit --quiet --message "Collect answers"
            git pull --quiet --rebase
            git push --quiet
          fi
          if [ -d issued ]; then
            echo "commit=$(git rev-parse HEAD)" >> "$GITHUB_OUTPUT"
          fi

  grade:
    name: Grade shard ${{ matrix.shard }}
    needs: collect
    if: needs.collect.outputs.commit
    runs-on: ubuntu-latest
    permissions:
      contents: read # the course, and what was received
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2] # count on, to spread a large class over more machines
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ needs.collect.outputs.commit }}
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install grader
        run: python -m pip install --quiet .github/grader/*.whl
      - name: Grade
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          status=0
          IFS= # a set's name may hold spaces
          for set in issued/${SET:-*}; do
            grader grade "${set#issued/}" --shard "$SHARD" --no-merge || status=1
          done
          exit "$status"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: results
          overwrite: true
          retention-days: 1

  report:
    name: Merge and report
    needs: [collect, grade]
    # One broken set must not hold up the marks of the others.
    if: ${{ !cancelled() && needs.grade.result != 'skipped' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write # to commit the marks that were returned
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ needs.collect.outputs.commit }}
          persist-credentials: true
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install grader
        run: python -m pip install --quiet .github/grader/*.whl
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: shard-*
          merge-multiple: true
          path: results
      - name: Merge and report
        run: |
          status=0
          IFS= # a set's name may hold spaces
          for set in issued/${SET:-*}; do
            grader merge "${set#issued/}" ${ALLOW_LOWER:+"$ALLOW_LOWER"} || status=1
            grader report "${set#issued/}" || status=1
          done
          exit "$status"
      - name: Return the feedback
        # One student who is left unmarked must not hold up the others' feedback.
        if: ${{ !cancelled() && inputs.return }}
        env:
          GH_TOKEN: ${{ secrets.STUDENTS_TOKEN }}
        run: grader return -- "${SET:?Name the set whose feedback is to be sent.}"
      - name: Commit the marks that were returned
        if: ${{ always() && inputs.return }}
        run: |
          if [ -n "$(git status --porcelain -- returned)" ]; then
            git add returned
            git commit --quiet --message "Record returned marks"
            git pull --quiet --rebase origin "$GITHUB_REF"
            git push --quiet origin "HEAD:$GITHUB_REF"
          fi
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
          overwrite: true
