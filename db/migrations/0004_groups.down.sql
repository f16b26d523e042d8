DROP TRIGGER strict_groups_hold ON vmms;
DROP TABLE group_members, groups;
DROP FUNCTION check_strict_groups, assert_group_holds;
