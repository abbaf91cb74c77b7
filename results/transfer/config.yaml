name: transfer
description: Each method is trained on one study and applied to another lab's, for
  every ordered pair of cohorts within a task. FormulaClassifier was designed on the
  "design" tasks, and frozen before the "unseen" ones ran.
seeds: 1
first_seed: 0
protocol:
  kind: cross-validation
  folds: 5
  test_size: 0.3
  fixed_split: false
datasets:
- name: tuberculosis-berry
  source: tuberculosis-berry
  suite: design
- name: tuberculosis-berry to tuberculosis-singhania
  source: tuberculosis-berry
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-berry
  tested_on: tuberculosis-singhania
- name: tuberculosis-berry to tuberculosis-leong2018
  source: tuberculosis-berry
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-berry
  tested_on: tuberculosis-leong2018
- name: tuberculosis-berry to tuberculosis-leong2020
  source: tuberculosis-berry
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-berry
  tested_on: tuberculosis-leong2020
- name: tuberculosis-singhania
  source: tuberculosis-singhania
  suite: design
- name: tuberculosis-singhania to tuberculosis-berry
  source: tuberculosis-singhania
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-singhania
  tested_on: tuberculosis-berry
- name: tuberculosis-singhania to tuberculosis-leong2018
  source: tuberculosis-singhania
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-singhania
  tested_on: tuberculosis-leong2018
- name: tuberculosis-singhania to tuberculosis-leong2020
  source: tuberculosis-singhania
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-singhania
  tested_on: tuberculosis-leong2020
- name: tuberculosis-leong2018
  source: tuberculosis-leong2018
  suite: design
- name: tuberculosis-leong2018 to tuberculosis-berry
  source: tuberculosis-leong2018
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-leong2018
  tested_on: tuberculosis-berry
- name: tuberculosis-leong2018 to tuberculosis-singhania
  source: tuberculosis-leong2018
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-leong2018
  tested_on: tuberculosis-singhania
- name: tuberculosis-leong2018 to tuberculosis-leong2020
  source: tuberculosis-leong2018
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-leong2018
  tested_on: tuberculosis-leong2020
- name: tuberculosis-leong2020
  source: tuberculosis-leong2020
  suite: design
- name: tuberculosis-leong2020 to tuberculosis-berry
  source: tuberculosis-leong2020
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  trained_on: tuberculosis-leong2020
  tested_on: tuberculosis-berry
- name: tuberculosis-leong2020 to tuberculosis-singhania
  source: tuberculosis-leong2020
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  trained_on: tuberculosis-leong2020
  tested_on: tuberculosis-singhania
- name: tuberculosis-leong2020 to tuberculosis-leong2018
  source: tuberculosis-leong2020
  protocol:
    kind: validation
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  trained_on: tuberculosis-leong2020
  tested_on: tuberculosis-leong2018
- name: glioma-freije
  source: glioma-freije
  suite: unseen
- name: glioma-freije to glioma-phillips
  source: glioma-freije
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-freije
  tested_on: glioma-phillips
- name: glioma-freije to glioma-nutt
  source: glioma-freije
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-freije
  tested_on: glioma-nutt
- name: glioma-freije to glioma-vital
  source: glioma-freije
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-freije
  tested_on: glioma-vital
- name: glioma-phillips
  source: glioma-phillips
  suite: unseen
- name: glioma-phillips to glioma-freije
  source: glioma-phillips
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-phillips
  tested_on: glioma-freije
- name: glioma-phillips to glioma-nutt
  source: glioma-phillips
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-phillips
  tested_on: glioma-nutt
- name: glioma-phillips to glioma-vital
  source: glioma-phillips
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-phillips
  tested_on: glioma-vital
- name: glioma-nutt
  source: glioma-nutt
  suite: unseen
- name: glioma-nutt to glioma-freije
  source: glioma-nutt
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-nutt
  tested_on: glioma-freije
- name: glioma-nutt to glioma-phillips
  source: glioma-nutt
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-nutt
  tested_on: glioma-phillips
- name: glioma-nutt to glioma-vital
  source: glioma-nutt
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-nutt
  tested_on: glioma-vital
- name: glioma-vital
  source: glioma-vital
  suite: unseen
- name: glioma-vital to glioma-freije
  source: glioma-vital
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  trained_on: glioma-vital
  tested_on: glioma-freije
- name: glioma-vital to glioma-phillips
  source: glioma-vital
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  trained_on: glioma-vital
  tested_on: glioma-phillips
- name: glioma-vital to glioma-nutt
  source: glioma-vital
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  trained_on: glioma-vital
  tested_on: glioma-nutt
- name: serous-karlan
  source: serous-karlan
  suite: design
- name: serous-karlan to serous-ouellet
  source: serous-karlan
  protocol:
    kind: validation
  suite: design
  validation:
  - name: serous-ouellet
    source: serous-ouellet
  - name: serous-marchini
    source: serous-marchini
  trained_on: serous-karlan
  tested_on: serous-ouellet
- name: serous-karlan to serous-marchini
  source: serous-karlan
  protocol:
    kind: validation
  suite: design
  validation:
  - name: serous-ouellet
    source: serous-ouellet
  - name: serous-marchini
    source: serous-marchini
  trained_on: serous-karlan
  tested_on: serous-marchini
- name: serous-ouellet
  source: serous-ouellet
  suite: design
- name: serous-ouellet to serous-karlan
  source: serous-ouellet
  protocol:
    kind: validation
  suite: design
  validation:
  - name: serous-karlan
    source: serous-karlan
  - name: serous-marchini
    source: serous-marchini
  trained_on: serous-ouellet
  tested_on: serous-karlan
- name: serous-ouellet to serous-marchini
  source: serous-ouellet
  protocol:
    kind: validation
  suite: design
  validation:
  - name: serous-karlan
    source: serous-karlan
  - name: serous-marchini
    source: serous-marchini
  trained_on: serous-ouellet
  tested_on: serous-marchini
- name: serous-marchini
  source: serous-marchini
  suite: design
- name: serous-marchini to serous-karlan
  source: serous-marchini
  protocol:
    kind: validation
  suite: design
  validation:
  - name: serous-karlan
    source: serous-karlan
  - name: serous-ouellet
    source: serous-ouellet
  trained_on: serous-marchini
  tested_on: serous-karlan
- name: serous-marchini to serous-ouellet
  source: serous-marchini
  protocol:
    kind: validation
  suite: design
  validation:
  - name: serous-karlan
    source: serous-karlan
  - name: serous-ouellet
    source: serous-ouellet
  trained_on: serous-marchini
  tested_on: serous-ouellet
- name: ovary-karlan
  source: ovary-karlan
  suite: unseen
- name: ovary-karlan to ovary-yoshihara
  source: ovary-karlan
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: ovary-yoshihara
    source: ovary-yoshihara
  trained_on: ovary-karlan
  tested_on: ovary-yoshihara
- name: ovary-yoshihara
  source: ovary-yoshihara
  suite: unseen
- name: ovary-yoshihara to ovary-karlan
  source: ovary-yoshihara
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: ovary-karlan
    source: ovary-karlan
  trained_on: ovary-yoshihara
  tested_on: ovary-karlan
- name: aml-verhaak
  source: aml-verhaak
  suite: unseen
- name: aml-verhaak to aml-balgobind
  source: aml-verhaak
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: aml-balgobind
    source: aml-balgobind
  - name: aml-kohlmann
    source: aml-kohlmann
  trained_on: aml-verhaak
  tested_on: aml-balgobind
- name: aml-verhaak to aml-kohlmann
  source: aml-verhaak
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: aml-balgobind
    source: aml-balgobind
  - name: aml-kohlmann
    source: aml-kohlmann
  trained_on: aml-verhaak
  tested_on: aml-kohlmann
- name: aml-balgobind
  source: aml-balgobind
  suite: unseen
- name: aml-balgobind to aml-verhaak
  source: aml-balgobind
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: aml-verhaak
    source: aml-verhaak
  - name: aml-kohlmann
    source: aml-kohlmann
  trained_on: aml-balgobind
  tested_on: aml-verhaak
- name: aml-balgobind to aml-kohlmann
  source: aml-balgobind
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: aml-verhaak
    source: aml-verhaak
  - name: aml-kohlmann
    source: aml-kohlmann
  trained_on: aml-balgobind
  tested_on: aml-kohlmann
- name: aml-kohlmann
  source: aml-kohlmann
  suite: unseen
- name: aml-kohlmann to aml-verhaak
  source: aml-kohlmann
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: aml-verhaak
    source: aml-verhaak
  - name: aml-balgobind
    source: aml-balgobind
  trained_on: aml-kohlmann
  tested_on: aml-verhaak
- name: aml-kohlmann to aml-balgobind
  source: aml-kohlmann
  protocol:
    kind: validation
  suite: unseen
  validation:
  - name: aml-verhaak
    source: aml-verhaak
  - name: aml-balgobind
    source: aml-balgobind
  trained_on: aml-kohlmann
  tested_on: aml-balgobind
- name: prostate-welsh
  source: prostate-welsh
  suite: design
- name: prostate-welsh to prostate-tomlins
  source: prostate-welsh
  protocol:
    kind: validation
  suite: design
  validation:
  - name: prostate-tomlins
    source: prostate-tomlins
  trained_on: prostate-welsh
  tested_on: prostate-tomlins
- name: prostate-tomlins
  source: prostate-tomlins
  suite: design
- name: prostate-tomlins to prostate-welsh
  source: prostate-tomlins
  protocol:
    kind: validation
  suite: design
  validation:
  - name: prostate-welsh
    source: prostate-welsh
  trained_on: prostate-tomlins
  tested_on: prostate-welsh
- name: tuberculosis-berry-shuffled to tuberculosis-singhania
  source: tuberculosis-berry
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-berry-shuffled
  tested_on: tuberculosis-singhania
- name: tuberculosis-berry-shuffled to tuberculosis-leong2018
  source: tuberculosis-berry
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-berry-shuffled
  tested_on: tuberculosis-leong2018
- name: tuberculosis-berry-shuffled to tuberculosis-leong2020
  source: tuberculosis-berry
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-berry-shuffled
  tested_on: tuberculosis-leong2020
- name: tuberculosis-singhania-shuffled to tuberculosis-berry
  source: tuberculosis-singhania
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-singhania-shuffled
  tested_on: tuberculosis-berry
- name: tuberculosis-singhania-shuffled to tuberculosis-leong2018
  source: tuberculosis-singhania
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-singhania-shuffled
  tested_on: tuberculosis-leong2018
- name: tuberculosis-singhania-shuffled to tuberculosis-leong2020
  source: tuberculosis-singhania
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-singhania-shuffled
  tested_on: tuberculosis-leong2020
- name: tuberculosis-leong2018-shuffled to tuberculosis-berry
  source: tuberculosis-leong2018
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-leong2018-shuffled
  tested_on: tuberculosis-berry
- name: tuberculosis-leong2018-shuffled to tuberculosis-singhania
  source: tuberculosis-leong2018
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-leong2018-shuffled
  tested_on: tuberculosis-singhania
- name: tuberculosis-leong2018-shuffled to tuberculosis-leong2020
  source: tuberculosis-leong2018
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2020
    source: tuberculosis-leong2020
  trained_on: tuberculosis-leong2018-shuffled
  tested_on: tuberculosis-leong2020
- name: tuberculosis-leong2020-shuffled to tuberculosis-berry
  source: tuberculosis-leong2020
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  trained_on: tuberculosis-leong2020-shuffled
  tested_on: tuberculosis-berry
- name: tuberculosis-leong2020-shuffled to tuberculosis-singhania
  source: tuberculosis-leong2020
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  trained_on: tuberculosis-leong2020-shuffled
  tested_on: tuberculosis-singhania
- name: tuberculosis-leong2020-shuffled to tuberculosis-leong2018
  source: tuberculosis-leong2020
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: tuberculosis-berry
    source: tuberculosis-berry
  - name: tuberculosis-singhania
    source: tuberculosis-singhania
  - name: tuberculosis-leong2018
    source: tuberculosis-leong2018
  trained_on: tuberculosis-leong2020-shuffled
  tested_on: tuberculosis-leong2018
- name: glioma-freije-shuffled to glioma-phillips
  source: glioma-freije
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-freije-shuffled
  tested_on: glioma-phillips
- name: glioma-freije-shuffled to glioma-nutt
  source: glioma-freije
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-freije-shuffled
  tested_on: glioma-nutt
- name: glioma-freije-shuffled to glioma-vital
  source: glioma-freije
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-freije-shuffled
  tested_on: glioma-vital
- name: glioma-phillips-shuffled to glioma-freije
  source: glioma-phillips
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-phillips-shuffled
  tested_on: glioma-freije
- name: glioma-phillips-shuffled to glioma-nutt
  source: glioma-phillips
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-phillips-shuffled
  tested_on: glioma-nutt
- name: glioma-phillips-shuffled to glioma-vital
  source: glioma-phillips
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-nutt
    source: glioma-nutt
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-phillips-shuffled
  tested_on: glioma-vital
- name: glioma-nutt-shuffled to glioma-freije
  source: glioma-nutt
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-nutt-shuffled
  tested_on: glioma-freije
- name: glioma-nutt-shuffled to glioma-phillips
  source: glioma-nutt
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-nutt-shuffled
  tested_on: glioma-phillips
- name: glioma-nutt-shuffled to glioma-vital
  source: glioma-nutt
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-vital
    source: glioma-vital
  trained_on: glioma-nutt-shuffled
  tested_on: glioma-vital
- name: glioma-vital-shuffled to glioma-freije
  source: glioma-vital
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  trained_on: glioma-vital-shuffled
  tested_on: glioma-freije
- name: glioma-vital-shuffled to glioma-phillips
  source: glioma-vital
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  trained_on: glioma-vital-shuffled
  tested_on: glioma-phillips
- name: glioma-vital-shuffled to glioma-nutt
  source: glioma-vital
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: glioma-freije
    source: glioma-freije
  - name: glioma-phillips
    source: glioma-phillips
  - name: glioma-nutt
    source: glioma-nutt
  trained_on: glioma-vital-shuffled
  tested_on: glioma-nutt
- name: serous-karlan-shuffled to serous-ouellet
  source: serous-karlan
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: serous-ouellet
    source: serous-ouellet
  - name: serous-marchini
    source: serous-marchini
  trained_on: serous-karlan-shuffled
  tested_on: serous-ouellet
- name: serous-karlan-shuffled to serous-marchini
  source: serous-karlan
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: serous-ouellet
    source: serous-ouellet
  - name: serous-marchini
    source: serous-marchini
  trained_on: serous-karlan-shuffled
  tested_on: serous-marchini
- name: serous-ouellet-shuffled to serous-karlan
  source: serous-ouellet
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: serous-karlan
    source: serous-karlan
  - name: serous-marchini
    source: serous-marchini
  trained_on: serous-ouellet-shuffled
  tested_on: serous-karlan
- name: serous-ouellet-shuffled to serous-marchini
  source: serous-ouellet
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: serous-karlan
    source: serous-karlan
  - name: serous-marchini
    source: serous-marchini
  trained_on: serous-ouellet-shuffled
  tested_on: serous-marchini
- name: serous-marchini-shuffled to serous-karlan
  source: serous-marchini
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: serous-karlan
    source: serous-karlan
  - name: serous-ouellet
    source: serous-ouellet
  trained_on: serous-marchini-shuffled
  tested_on: serous-karlan
- name: serous-marchini-shuffled to serous-ouellet
  source: serous-marchini
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: serous-karlan
    source: serous-karlan
  - name: serous-ouellet
    source: serous-ouellet
  trained_on: serous-marchini-shuffled
  tested_on: serous-ouellet
- name: ovary-karlan-shuffled to ovary-yoshihara
  source: ovary-karlan
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: ovary-yoshihara
    source: ovary-yoshihara
  trained_on: ovary-karlan-shuffled
  tested_on: ovary-yoshihara
- name: ovary-yoshihara-shuffled to ovary-karlan
  source: ovary-yoshihara
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: ovary-karlan
    source: ovary-karlan
  trained_on: ovary-yoshihara-shuffled
  tested_on: ovary-karlan
- name: aml-verhaak-shuffled to aml-balgobind
  source: aml-verhaak
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: aml-balgobind
    source: aml-balgobind
  - name: aml-kohlmann
    source: aml-kohlmann
  trained_on: aml-verhaak-shuffled
  tested_on: aml-balgobind
- name: aml-verhaak-shuffled to aml-kohlmann
  source: aml-verhaak
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: aml-balgobind
    source: aml-balgobind
  - name: aml-kohlmann
    source: aml-kohlmann
  trained_on: aml-verhaak-shuffled
  tested_on: aml-kohlmann
- name: aml-balgobind-shuffled to aml-verhaak
  source: aml-balgobind
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: aml-verhaak
    source: aml-verhaak
  - name: aml-kohlmann
    source: aml-kohlmann
  trained_on: aml-balgobind-shuffled
  tested_on: aml-verhaak
- name: aml-balgobind-shuffled to aml-kohlmann
  source: aml-balgobind
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: aml-verhaak
    source: aml-verhaak
  - name: aml-kohlmann
    source: aml-kohlmann
  trained_on: aml-balgobind-shuffled
  tested_on: aml-kohlmann
- name: aml-kohlmann-shuffled to aml-verhaak
  source: aml-kohlmann
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: aml-verhaak
    source: aml-verhaak
  - name: aml-balgobind
    source: aml-balgobind
  trained_on: aml-kohlmann-shuffled
  tested_on: aml-verhaak
- name: aml-kohlmann-shuffled to aml-balgobind
  source: aml-kohlmann
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: unseen
  validation:
  - name: aml-verhaak
    source: aml-verhaak
  - name: aml-balgobind
    source: aml-balgobind
  trained_on: aml-kohlmann-shuffled
  tested_on: aml-balgobind
- name: prostate-welsh-shuffled to prostate-tomlins
  source: prostate-welsh
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: prostate-tomlins
    source: prostate-tomlins
  trained_on: prostate-welsh-shuffled
  tested_on: prostate-tomlins
- name: prostate-tomlins-shuffled to prostate-welsh
  source: prostate-tomlins
  shuffle_labels: true
  protocol:
    kind: validation
  seeds: 10
  suite: design
  validation:
  - name: prostate-welsh
    source: prostate-welsh
  trained_on: prostate-tomlins-shuffled
  tested_on: prostate-welsh
methods:
- name: formula
  method: formula
  settings:
    max_features: null
    max_nodes: 15
    population_size: 300
    generations: 12
    priors: equal
    adapt: false
- name: formula-adapted
  method: formula
  settings:
    max_features: null
    max_nodes: 15
    population_size: 300
    generations: 12
    priors: equal
    adapt: true
- name: formula-mixed
  method: formula
  settings:
    max_features: null
    max_nodes: 15
    population_size: 300
    generations: 12
    priors: equal
    adapt: mixed
- name: top-pairs
  method: top-pairs
  settings:
    k: 10
  datasets:
  - tuberculosis-berry
  - tuberculosis-singhania
  - tuberculosis-leong2018
  - tuberculosis-leong2020
  - glioma-freije
  - glioma-phillips
  - glioma-nutt
  - glioma-vital
  - serous-karlan
  - serous-ouellet
  - serous-marchini
  - ovary-karlan
  - ovary-yoshihara
  - aml-verhaak
  - aml-balgobind
  - aml-kohlmann
  - prostate-welsh
  - prostate-tomlins
- name: elastic-net
  method: elastic-net
  settings:
    C: 1.0
    l1_ratio: 0.5
  datasets:
  - tuberculosis-berry
  - tuberculosis-singhania
  - tuberculosis-leong2018
  - tuberculosis-leong2020
  - glioma-freije
  - glioma-phillips
  - glioma-nutt
  - glioma-vital
  - serous-karlan
  - serous-ouellet
  - serous-marchini
  - ovary-karlan
  - ovary-yoshihara
  - aml-verhaak
  - aml-balgobind
  - aml-kohlmann
  - prostate-welsh
  - prostate-tomlins
- name: l2
  method: l2
  settings:
    C: 1.0
  datasets:
  - tuberculosis-berry
  - tuberculosis-singhania
  - tuberculosis-leong2018
  - tuberculosis-leong2020
  - glioma-freije
  - glioma-phillips
  - glioma-nutt
  - glioma-vital
  - serous-karlan
  - serous-ouellet
  - serous-marchini
  - ovary-karlan
  - ovary-yoshihara
  - aml-verhaak
  - aml-balgobind
  - aml-kohlmann
  - prostate-welsh
  - prostate-tomlins
classifiers:
- name: knn
  classifier: knn
  settings:
    k: 1
- name: nb
  classifier: nb
  settings: {}
- name: dt
  classifier: dt
  settings:
    leaf_size: 2
feature_sets:
- constructed
- combined
stability_shuffles: 0
report:
  layout: transfer
  reference: top-pairs
  pdf: false
check:
  expected: expected/transfer.csv
  tolerances:
    accuracy: 0.03
    balanced_accuracy: 0.06
    roc_auc: 0.06
    fitness: 0.002
    counts: 0.25
    silhouette: 0.005
    stability: 0.005
