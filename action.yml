name: grader
description: Lint probability and estimation exercises, or grade a set of a course.

inputs:
  command:
    description: lint or grade.
    default: lint
  exercises:
    description: For lint, the exercises, separated by spaces; * is allowed. By default, the course's.
    default: ""
  set:
    description: For grade, the set to mark.
    default: ""
  submissions:
    description: For grade, a folder or zip of answers. By default, what was collected.
    default: ""
  working-directory:
    description: The folder of the course.
    default: .

runs:
  using: composite
  steps:
    - name: Check the inputs
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        PRIVATE: ${{ github.event.repository.private }}
      run: |
        case "$COMMAND/$PRIVATE" in
          lint/* | grade/true) ;;
          grade/*) echo "::error::Marks are made only in a private repository."; exit 1 ;;
          *) echo "::error::The command must be lint or grade."; exit 1 ;;
        esac
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install grader
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"$PYTHON" -m pip install --quiet "$GITHUB_ACTION_PATH"'
    - name: Lint
      if: inputs.command == 'lint'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXERCISES: ${{ inputs.exercises }}
      # Unquoted, so that the shell splits the list and expands its patterns.
      run: '"$PYTHON" -P -m grader lint -- $EXERCISES'
    - name: Grade
      if: inputs.command == 'grade'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SET: ${{ inputs.set }}
        SUBMISSIONS: ${{ inputs.submissions }}
      run: |
        "$PYTHON" -P -m grader grade ${SUBMISSIONS:+"--submissions=$SUBMISSIONS"} -- "$SET"
        "$PYTHON" -P -m grader report -- "$SET"
