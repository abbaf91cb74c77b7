"""Tran, Xue and Zhang's experiment, and its ablation."""
