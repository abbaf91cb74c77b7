description: >-
  Each method is trained on one study and applied to another lab's, for every ordered pair of
  cohorts within a task. FormulaClassifier was designed on the "design" tasks, and frozen before
  the "unseen" ones ran.
seeds: 1
protocol: {kind: cross-validation, folds: 5} # of each cohort on its own
datasets:
  - &tuberculosis-berry
    name: tuberculosis-berry
    suite: design
    validation: [tuberculosis-singhania, tuberculosis-leong2018, tuberculosis-leong2020]
  - &tuberculosis-singhania
    name: tuberculosis-singhania
    suite: design
    validation: [tuberculosis-berry, tuberculosis-leong2018, tuberculosis-leong2020]
  - &tuberculosis-leong2018
    name: tuberculosis-leong2018
    suite: design
    validation: [tuberculosis-berry, tuberculosis-singhania, tuberculosis-leong2020]
  - &tuberculosis-leong2020
    name: tuberculosis-leong2020
    suite: design
    validation: [tuberculosis-berry, tuberculosis-singhania, tuberculosis-leong2018]
  - &glioma-freije
    name: glioma-freije
    suite: unseen
    validation: [glioma-phillips, glioma-nutt, glioma-vital]
  - &glioma-phillips
    name: glioma-phillips
    suite: unseen
    validation: [glioma-freije, glioma-nutt, glioma-vital]
  - &glioma-nutt
    name: glioma-nutt
    suite: unseen
    validation: [glioma-freije, glioma-phillips, glioma-vital]
  - &glioma-vital
    name: glioma-vital
    suite: unseen
    validation: [glioma-freije, glioma-phillips, glioma-nutt]
  - &serous-karlan
    name: serous-karlan
    suite: design
    validation: [serous-ouellet, serous-marchini]
  - &serous-ouellet
    name: serous-ouellet
    suite: design
    validation: [serous-karlan, serous-marchini]
  - &serous-marchini
    name: serous-marchini
    suite: design
    validation: [serous-karlan, serous-ouellet]
  - &ovary-karlan {name: ovary-karlan, suite: unseen, validation: [ovary-yoshihara]}
  - &ovary-yoshihara {name: ovary-yoshihara, suite: unseen, validation: [ovary-karlan]}
  - &aml-verhaak {name: aml-verhaak, suite: unseen, validation: [aml-balgobind, aml-kohlmann]}
  - &aml-balgobind {name: aml-balgobind, suite: unseen, validation: [aml-verhaak, aml-kohlmann]}
  - &aml-kohlmann {name: aml-kohlmann, suite: unseen, validation: [aml-verhaak, aml-balgobind]}
  - &prostate-welsh {name: prostate-welsh, suite: design, validation: [prostate-tomlins]}
  - &prostate-tomlins {name: prostate-tomlins, suite: design, validation: [prostate-welsh]}
  # The same pairs, trained on shuffled labels.
  - <<: [&shuffled {shuffle_labels: true, protocol: validation, seeds: 10}, *tuberculosis-berry]
    name: tuberculosis-berry-shuffled
    source: tuberculosis-berry
  - {<<: [*shuffled, *tuberculosis-singhania], name: tuberculosis-singhania-shuffled, source: tuberculosis-singhania}
  - {<<: [*shuffled, *tuberculosis-leong2018], name: tuberculosis-leong2018-shuffled, source: tuberculosis-leong2018}
  - {<<: [*shuffled, *tuberculosis-leong2020], name: tuberculosis-leong2020-shuffled, source: tuberculosis-leong2020}
  - {<<: [*shuffled, *glioma-freije], name: glioma-freije-shuffled, source: glioma-freije}
  - {<<: [*shuffled, *glioma-phillips], name: glioma-phillips-shuffled, source: glioma-phillips}
  - {<<: [*shuffled, *glioma-nutt], name: glioma-nutt-shuffled, source: glioma-nutt}
  - {<<: [*shuffled, *glioma-vital], name: glioma-vital-shuffled, source: glioma-vital}
  - {<<: [*shuffled, *serous-karlan], name: serous-karlan-shuffled, source: serous-karlan}
  - {<<: [*shuffled, *serous-ouellet], name: serous-ouellet-shuffled, source: serous-ouellet}
  - {<<: [*shuffled, *serous-marchini], name: serous-marchini-shuffled, source: serous-marchini}
  - {<<: [*shuffled, *ovary-karlan], name: ovary-karlan-shuffled, source: ovary-karlan}
  - {<<: [*shuffled, *ovary-yoshihara], name: ovary-yoshihara-shuffled, source: ovary-yoshihara}
  - {<<: [*shuffled, *aml-verhaak], name: aml-verhaak-shuffled, source: aml-verhaak}
  - {<<: [*shuffled, *aml-balgobind], name: aml-balgobind-shuffled, source: aml-balgobind}
  - {<<: [*shuffled, *aml-kohlmann], name: aml-kohlmann-shuffled, source: aml-kohlmann}
  - {<<: [*shuffled, *prostate-welsh], name: prostate-welsh-shuffled, source: prostate-welsh}
  - {<<: [*shuffled, *prostate-tomlins], name: prostate-tomlins-shuffled, source: prostate-tomlins}
methods:
  - formula
  - {name: formula-adapted, method: formula, settings: {adapt: true}}
  - {name: formula-mixed, method: formula, settings: {adapt: mixed}}
  - name: top-pairs
    datasets: &unshuffled
      [tuberculosis-berry, tuberculosis-singhania, tuberculosis-leong2018, tuberculosis-leong2020,
       glioma-freije, glioma-phillips, glioma-nutt, glioma-vital, serous-karlan, serous-ouellet,
       serous-marchini, ovary-karlan, ovary-yoshihara, aml-verhaak, aml-balgobind, aml-kohlmann,
       prostate-welsh, prostate-tomlins]
  - {name: elastic-net, datasets: *unshuffled}
  - {name: l2, datasets: *unshuffled}
stability_shuffles: 0
report: {layout: transfer, reference: top-pairs}
check:
  expected: expected/transfer.csv # written by --accept
